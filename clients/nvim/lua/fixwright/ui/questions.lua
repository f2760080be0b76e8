-- The server's questions: never while the user types, and not once they are withdrawn.
local idle = require('fixwright.ui.idle')
local pane = require('fixwright.ui.pane')

---@class fixwright.Question
---@field params lsp.ShowMessageRequestParams
---@field client_id integer
---@field reply fun(choice?: lsp.MessageActionItem)

local M = {}

---Oldest first.
---@type fixwright.Question[]
local open = {}

-- Neovim's own prompt takes every key, so the diff cannot be scrolled while it shows.
local read_first = { title = 'Read the diff first (q comes back here)' }

---@param question fixwright.Question
---@return boolean
local function is_open(question)
  return vim.list_contains(open, question) and vim.lsp.get_client_by_id(question.client_id) ~= nil
end

---@param question fixwright.Question
---@param choice? lsp.MessageActionItem
local function settle(question, choice)
  open = vim.tbl_filter(function(each)
    return each ~= question
  end, open)
  question.reply(choice)
end

---@param action lsp.MessageActionItem
---@return string
local function format_item(action)
  return vim.fn.strtrans(action.title)
end

---@param question fixwright.Question
local function put(question)
  idle.run(function()
    if not is_open(question) then
      return
    end
    local choices = vim.list_extend({}, question.params.actions)
    choices[#choices + 1] = pane.window('preview') and read_first or nil
    local options = { prompt = question.params.message, kind = 'lsp_message', format_item = format_item }
    vim.cmd.redraw()
    -- CTRL-C in Neovim's own prompt is an error.
    local shown = pcall(vim.ui.select, choices, options, function(choice)
      if not is_open(question) then
        return choice and idle.notify('fixwright: that question was withdrawn, so your answer changed nothing.')
      elseif choice ~= read_first then
        return settle(question, choice)
      end
      pane.visit('preview', function()
        put(question)
      end)
    end)
    if not shown and is_open(question) then
      settle(question)
    end
  end)
end

---Suspends the handler's coroutine until there is an answer.
---@param client vim.lsp.Client
---@param params lsp.ShowMessageRequestParams
---@return lsp.MessageActionItem?
function M.ask(client, params)
  local handler = coroutine.running()
  local reply = vim.schedule_wrap(function(choice)
    coroutine.resume(handler, choice)
  end)
  local question = { params = params, client_id = client.id, reply = reply }
  table.insert(open, question)
  vim.schedule(function()
    put(question)
  end)
  return coroutine.yield()
end

---Neovim does not tell a handler its request's id, but the server asks one thing at a time.
---@param client vim.lsp.Client
function M.withdraw(client)
  local question = vim.iter(open):find(function(each)
    return each.client_id == client.id
  end)
  if question then
    settle(question)
  end
end

return M
